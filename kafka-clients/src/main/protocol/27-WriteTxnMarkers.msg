# A coordinator has leaders write the outcome of transactions.
api WriteTxnMarkers key=27 versions=0-1 flexible=1+

request
  markers  []Marker
    producerId         int64
    producerEpoch      int16
    transactionResult  bool
    topics             []Topic
      name              string
      partitionIndexes  []int32
    coordinatorEpoch   int32

response
  markers  []Marker
    producerId  int64
    topics      []Topic
      name        string
      partitions  []Partition
        partitionIndex  int32
        errorCode       error
