"""A hash chain for each customer, of everything that they were shown.

A record holds only a salted digest of its content. Erasure deletes the salt and the content and leaves the links.
"""
