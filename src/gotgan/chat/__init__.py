"""The retirement chat: code reads the question, simulates it and words the answer."""
