"""What-ifs being worked on: their timeline, saving and comparing them, and adopting one as the plan."""
