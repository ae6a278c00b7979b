# The key of a committed offset in __consumer_offsets.
record OffsetCommitKey versions=0-1
  group      string
  topic      string
  partition  int32
