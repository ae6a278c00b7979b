package dev.odradek.server.log;

import dev.odradek.record.RecordCursor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;

/** Maps the keys of records, by their hashes, to numbers. Its size is fixed. Not thread-safe. */
final class KeyTable {
    static final int ABSENT = -1;
    static final int FULL = -2;
    static final int STAGED_KEYS = 64;

    /** A slot holds the two halves of a hash, and then the number plus one, so that zero means empty. */
    private static final int SLOT_BYTES = 20;

    private static final int NUMBER_AT = 16;
    private static final double MAX_LOAD = 0.8;
    private static final SecureRandom SECRETS = new SecureRandom();

    private final SipHash hash = new SipHash(SECRETS.nextLong(), SECRETS.nextLong());
    private final long[] stagedLows = new long[STAGED_KEYS];
    private final long[] stagedHighs = new long[STAGED_KEYS];

    /** Only keeps the compiler from dropping the reads. */
    private final int[] prefetched = new int[STAGED_KEYS];

    private final ByteBuffer slots;
    private final int slotCount;
    private final int maxSize;
    private int size;

    /** Takes no more memory than so many keys need. It has room for one key however little it is given. */
    KeyTable(long maxKeys, int maxBytes) {
        slotCount = (int) Math.max(2, Math.min(maxKeys / MAX_LOAD + 2, maxBytes / (double) SLOT_BYTES));
        maxSize = (int) (slotCount * MAX_LOAD);
        slots = ByteBuffer.allocate(slotCount * SLOT_BYTES).order(ByteOrder.nativeOrder());
    }

    int size() {
        return size;
    }

    /** Hashes a key into one of {@link #STAGED_KEYS} places, from where {@link #put} takes it. */
    void stage(int place, RecordCursor record) {
        hash.hash(record.bytes(), record.keyAt(), record.keySize());
        stagedLows[place] = hash.low();
        stagedHighs[place] = hash.high();
    }

    /** Reads the slots of the staged keys in one tight loop, so that their cache misses overlap. */
    void prefetch(int count) {
        for (int place = 0; place < count; place++) {
            int at = homeOf(stagedLows[place]);
            prefetched[place] = slots.getInt(at) ^ numberAt(at);
        }
    }

    /** Returns the number that the key had, {@link #ABSENT} if it had none, or {@link #FULL} if it does not fit. */
    int put(int place, int number) {
        int at = slotOf(stagedLows[place], stagedHighs[place]);
        int previous = numberAt(at);
        if (previous == ABSENT) {
            if (size == maxSize) {
                return FULL;
            }
            size++;
            slots.putLong(at, stagedLows[place]).putLong(at + Long.BYTES, stagedHighs[place]);
        }
        slots.putInt(at + NUMBER_AT, number + 1);
        return previous;
    }

    boolean contains(RecordCursor record) {
        hash.hash(record.bytes(), record.keyAt(), record.keySize());
        return numberAt(slotOf(hash.low(), hash.high())) != ABSENT;
    }

    /** The index of the hash's slot, or of the empty one that it would take. */
    private int slotOf(long low, long high) {
        int at = homeOf(low);
        while (numberAt(at) != ABSENT && (slots.getLong(at) != low || slots.getLong(at + Long.BYTES) != high)) {
            at = at + SLOT_BYTES == slots.capacity() ? 0 : at + SLOT_BYTES;
        }
        return at;
    }

    private int homeOf(long low) {
        return (int) (((low >>> Integer.SIZE) * slotCount) >>> Integer.SIZE) * SLOT_BYTES;
    }

    private int numberAt(int at) {
        return slots.getInt(at + NUMBER_AT) - 1;
    }
}
