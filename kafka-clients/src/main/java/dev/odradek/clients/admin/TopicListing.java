package dev.odradek.clients.admin;

import dev.odradek.common.Uuid;

/** A topic in a list of topics. */
public record TopicListing(String name, Uuid topicId, boolean isInternal) {}
