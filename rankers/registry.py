from rankers.base import Ranker
from rankers.bm25 import BM25
from rankers.dense import Dense
from rankers.llama import Llama
from rankers.settings import Registry

RANKERS = Registry[Ranker]("ranker", BM25, Dense, Llama)
