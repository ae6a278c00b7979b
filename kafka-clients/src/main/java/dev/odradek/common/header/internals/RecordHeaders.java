package dev.odradek.common.header.internals;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.header.Header;
import dev.odradek.common.header.Headers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plain {@link Headers}. Most records have none, so the empty case allocates nothing more. */
public final class RecordHeaders implements Headers {
    private static final Header[] NONE = {};

    private List<Header> headers = Collections.emptyList();

    public RecordHeaders() {}

    public RecordHeaders(Header @Nullable [] headers) {
        this(headers == null ? null : Arrays.asList(headers));
    }

    public RecordHeaders(@Nullable Iterable<Header> headers) {
        if (headers != null) {
            headers.forEach(this::add);
        }
    }

    @Override
    public Headers add(Header header) {
        if (headers.isEmpty()) {
            headers = new ArrayList<>();
        }
        headers.add(requireNonNull(header, "a header cannot be null"));
        return this;
    }

    @Override
    public Headers add(String key, byte @Nullable [] value) {
        return add(new RecordHeader(key, value));
    }

    @Override
    public Headers remove(String key) {
        headers.removeIf(header -> header.key().equals(key));
        return this;
    }

    @Override
    public @Nullable Header lastHeader(String key) {
        Header last = null;
        for (Header header : headers(key)) {
            last = header;
        }
        return last;
    }

    @Override
    public Iterable<Header> headers(String key) {
        return headers.stream().filter(header -> header.key().equals(key)).toList();
    }

    @Override
    public Header[] toArray() {
        return headers.toArray(NONE);
    }

    @Override
    public Iterator<Header> iterator() {
        return headers.iterator();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RecordHeaders that && headers.equals(that.headers);
    }

    @Override
    public int hashCode() {
        return headers.hashCode();
    }

    @Override
    public String toString() {
        return "RecordHeaders(headers = " + headers + ")";
    }
}
