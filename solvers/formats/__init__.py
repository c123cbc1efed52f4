"""The readers: from text as people save it to the values of `models.data`."""
