"""The REST API, over any backend. Importing it needs no credentials."""

from phenosieve.aws.api.app import create_app

__all__ = ["create_app"]
