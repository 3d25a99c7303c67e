"""Everything that talks to AWS, and the API's routes."""
