"""Trends."""

from flask import Blueprint

from semplex.search import Engine


def trends_routes(engine: Engine) -> Blueprint:
    return Blueprint("trends", __name__)
