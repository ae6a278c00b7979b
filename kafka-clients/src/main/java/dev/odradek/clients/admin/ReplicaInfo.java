package dev.odradek.clients.admin;

/** A replica in a log directory. Its size is in bytes. A future one is a copy on its way from another directory. */
public record ReplicaInfo(long size, long offsetLag, boolean isFuture) {}
