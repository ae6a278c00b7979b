package dev.odradek.common;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.UUID;

/** The id of a topic or a cluster: 128 bits, written as 22 characters of URL-safe Base64. */
public final class Uuid implements Comparable<Uuid> {
    /** Stands for "no id". */
    public static final Uuid ZERO_UUID = new Uuid(0, 0);

    private static final int BYTES = 16;

    private final long high;
    private final long low;

    public Uuid(long mostSignificantBits, long leastSignificantBits) {
        this.high = mostSignificantBits;
        this.low = leastSignificantBits;
    }

    /** Never begins with a dash, which a command line would take for an option. */
    public static Uuid randomUuid() {
        while (true) {
            UUID random = UUID.randomUUID();
            Uuid id = new Uuid(random.getMostSignificantBits(), random.getLeastSignificantBits());
            if (!id.toString().startsWith("-")) {
                return id;
            }
        }
    }

    public static Uuid fromString(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
        if (bytes.remaining() != BYTES) {
            throw new IllegalArgumentException("'" + text + "' is not an id: an id is 22 characters of Base64");
        }
        return new Uuid(bytes.getLong(), bytes.getLong());
    }

    public long getMostSignificantBits() {
        return high;
    }

    public long getLeastSignificantBits() {
        return low;
    }

    @Override
    public int compareTo(Uuid other) {
        return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Uuid that && high == that.high && low == that.low;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(high ^ low);
    }

    @Override
    public String toString() {
        byte[] bytes = ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
