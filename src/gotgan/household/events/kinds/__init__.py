"""One module for each kind of event, with its words in a catalogue of the same name."""
