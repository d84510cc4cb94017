"""The card prepayment agent (선결제): from a customer's words to an exact selection that they confirm."""
