from agents.base import Agent
from agents.lexical import Lexical
from agents.llm import LLM
from agents.static import Static
from rankers.settings import Registry

AGENTS = Registry[Agent]("agent", Lexical, Static, LLM)
