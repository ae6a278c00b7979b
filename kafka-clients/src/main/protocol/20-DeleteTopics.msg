# Deletes topics, by name or by id.
api DeleteTopics key=20 versions=0-6 flexible=4+

request
  topics      []Topic 6+
    name     string? default=null
    topicId  uuid
  topicNames  []string 0-5
  timeoutMs   int32

response
  throttleTimeMs  int32 1+
  responses       []Topic
    name          string nullable=6+
    topicId       uuid 6+
    errorCode     error
    errorMessage  string? 5+ default=null
