from agents.adaptive import Adaptive
from agents.base import Agent
from agents.lexical import Lexical
from agents.llm import LLM
from agents.mimic import Mimic
from agents.planted import Planted
from agents.semantic import Semantic
from agents.static import Static
from rankers.settings import Registry

AGENTS = Registry[Agent]("agent", Lexical, Static, Semantic, LLM, Mimic, Planted, Adaptive)
