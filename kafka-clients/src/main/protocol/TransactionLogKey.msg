# The key of a transactional id in __transaction_state.
record TransactionLogKey versions=0
  transactionalId  string
