"""Trends."""

from flask import Blueprint

from semplex.search import Engine


def trends_api_routes(engine: Engine) -> Blueprint:
    return Blueprint("trends_api", __name__)
