"""Names for seats."""

from random import Random

_COLOURS = """Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Golden Hazel Indigo Ivory Jade
    Lilac Maple Misty Olive Onyx Pearl Ruby Saffron Sage Scarlet Silver Slate Teal Velvet Violet"""
_ANIMALS = """Alpaca Badger Beaver Bison Condor Crane Dolphin Eagle Egret Elk Falcon Ferret Finch
    Fox Gazelle Gecko Hare Hawk Heron Ibex Ibis Jaguar Kestrel Kiwi Koala Lark Lemur Lynx Marten
    Moose Narwhal Newt Ocelot Orca Oriole Osprey Otter Owl Panda Pelican Penguin Puffin Puma Quail
    Raven Robin Salmon Seal Sparrow Stork Swan Tapir Tiger Toucan Walrus Wolf Wombat Wren Yak"""


def pseudonyms(count: int, random: Random) -> list[str]:
    """No two share an animal, so that they are easy to tell apart."""
    animals = random.sample(_ANIMALS.split(), count)
    return [f"{random.choice(_COLOURS.split())} {animal}" for animal in animals]
