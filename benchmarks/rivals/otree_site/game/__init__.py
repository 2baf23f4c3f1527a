"""The least that oTree needs for the same two pages: a text to hand in, and a match's texts."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models


class C(BaseConstants):
    NAME_IN_URL = "game"
    PLAYERS_PER_GROUP = 5
    NUM_ROUNDS = 11


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    text = models.LongStringField(initial="A word or two of the initial document. " * 17)


class Submit(Page):
    form_model = "player"
    form_fields = ["text"]  # noqa: RUF012

    @staticmethod
    def is_displayed(player):
        return player.session.config["name"] == "submit"


class Ranking(Page):
    @staticmethod
    def is_displayed(player):
        return player.session.config["name"] == "ranking"

    @staticmethod
    def vars_for_template(player):
        return {"ranking": player.group.get_players()}


page_sequence = [Submit, Ranking]
