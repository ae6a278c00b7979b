# Shows the state of transactional ids.
api DescribeTransactions key=65 versions=0 flexible=0+

request
  transactionalIds  []string

response
  throttleTimeMs     int32
  transactionStates  []Transaction
    errorCode               error
    transactionalId         string
    transactionState        string
    transactionTimeoutMs    int32
    transactionStartTimeMs  int64
    producerId              int64
    producerEpoch           int16
    topics                  []Topic
      topic       string
      partitions  []int32
