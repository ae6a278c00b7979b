# Adds partitions to a producer's transaction. From version 4 brokers send it, to check that they are in one.
api AddPartitionsToTxn key=24 versions=0-5 flexible=3+

request
  transactions               []Transaction 4+
    transactionalId  string
    producerId       int64
    producerEpoch    int16
    verifyOnly       bool
    topics           []Topic
      name        string
      partitions  []int32
  v3AndBelowTransactionalId  string 0-3
  v3AndBelowProducerId       int64 0-3
  v3AndBelowProducerEpoch    int16 0-3
  v3AndBelowTopics           []Topic 0-3

response
  throttleTimeMs            int32
  errorCode                 error 4+
  resultsByTransaction      []Transaction 4+
    transactionalId  string
    topicResults     []Topic
      name                string
      resultsByPartition  []Partition
        partitionIndex      int32
        partitionErrorCode  error
  resultsByTopicV3AndBelow  []Topic 0-3
