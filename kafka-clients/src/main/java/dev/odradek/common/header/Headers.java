package dev.odradek.common.header;

import org.jspecify.annotations.Nullable;

/** A record's headers, in order. A key may occur more than once. */
public interface Headers extends Iterable<Header> {
    Headers add(Header header);

    Headers add(String key, byte @Nullable [] value);

    /** Removes every header with this key. */
    Headers remove(String key);

    @Nullable
    Header lastHeader(String key);

    Iterable<Header> headers(String key);

    Header[] toArray();
}
