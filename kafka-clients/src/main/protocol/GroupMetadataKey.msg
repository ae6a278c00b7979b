# The key of a group in __consumer_offsets.
record GroupMetadataKey versions=2
  group  string
