"""The drop folder: pairs the files that arrive, in any order, into jobs."""
