package dev.odradek.server.log;

import java.nio.ByteBuffer;

/** SipHash-2-4 with 128 bits of output. Without the secret nobody can choose two inputs that collide. */
final class SipHash {
    private final long secret0;
    private final long secret1;
    private long v0;
    private long v1;
    private long v2;
    private long v3;
    private long low;
    private long high;

    SipHash(long secret0, long secret1) {
        this.secret0 = secret0;
        this.secret1 = secret1;
    }

    /** Leaves the result in {@link #low} and {@link #high}. The buffer must be big-endian. */
    void hash(ByteBuffer bytes, int start, int length) {
        v0 = secret0 ^ 0x736f6d6570736575L;
        v1 = secret1 ^ 0x646f72616e646f6dL ^ 0xee;
        v2 = secret0 ^ 0x6c7967656e657261L;
        v3 = secret1 ^ 0x7465646279746573L;
        int tailAt = start + (length & -Long.BYTES);
        for (int at = start; at < tailAt; at += Long.BYTES) {
            absorb(Long.reverseBytes(bytes.getLong(at)));
        }
        long last = (long) length << 56;
        for (int i = 0; i < length % Long.BYTES; i++) {
            last |= (bytes.get(tailAt + i) & 0xffL) << (Byte.SIZE * i);
        }
        absorb(last);
        v2 ^= 0xee;
        low = squeeze();
        v1 ^= 0xdd;
        high = squeeze();
    }

    long low() {
        return low;
    }

    long high() {
        return high;
    }

    private void absorb(long word) {
        v3 ^= word;
        mix(2);
        v0 ^= word;
    }

    private long squeeze() {
        mix(4);
        return v0 ^ v1 ^ v2 ^ v3;
    }

    private void mix(int rounds) {
        for (int i = 0; i < rounds; i++) {
            v0 += v1;
            v2 += v3;
            v1 = Long.rotateLeft(v1, 13) ^ v0;
            v3 = Long.rotateLeft(v3, 16) ^ v2;
            v0 = Long.rotateLeft(v0, 32) + v3;
            v2 += v1;
            v1 = Long.rotateLeft(v1, 17) ^ v2;
            v3 = Long.rotateLeft(v3, 21) ^ v0;
            v2 = Long.rotateLeft(v2, 32);
        }
    }
}
