package dev.odradek.common.header;

import org.jspecify.annotations.Nullable;

/** A name and a value that travel with a record. */
public interface Header {
    String key();

    byte @Nullable [] value();
}
