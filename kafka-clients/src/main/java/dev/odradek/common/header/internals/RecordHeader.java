package dev.odradek.common.header.internals;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.header.Header;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The plain {@link Header}. */
public final class RecordHeader implements Header {
    private final String key;
    private final byte @Nullable [] value;

    public RecordHeader(String key, byte @Nullable [] value) {
        this.key = requireNonNull(key, "a header needs a key");
        this.value = value;
    }

    @Override
    public String key() {
        return key;
    }

    @Override
    public byte @Nullable [] value() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RecordHeader that && key.equals(that.key) && Arrays.equals(value, that.value);
    }

    @Override
    public int hashCode() {
        return 31 * key.hashCode() + Arrays.hashCode(value);
    }

    @Override
    public String toString() {
        return "RecordHeader(key = " + key + ", value = " + Arrays.toString(value) + ")";
    }
}
