package dev.odradek.server.log;

/**
 * Where a producer's batch lies in the log.
 *
 * @param logAppendTimeMs -1 unless the topic uses LogAppendTime
 * @param duplicate whether the batch was a retry of one that the log already had at these offsets
 */
public record Appended(long baseOffset, long nextOffset, long logAppendTimeMs, boolean duplicate) {}
