package dev.odradek.server.log;

import dev.odradek.record.RecordCursor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;

/** Maps the keys of records, by their hashes, to numbers. Its size is fixed. Not thread-safe. */
final class KeyTable {
    static final int ABSENT = -1;
    static final int FULL = -2;

    /** A slot holds the two halves of a hash, and then the number plus one, so that zero means empty. */
    private static final int SLOT_BYTES = 20;

    private static final int NUMBER_AT = 16;
    private static final double MAX_LOAD = 0.8;
    private static final SecureRandom SECRETS = new SecureRandom();

    private final SipHash hash = new SipHash(SECRETS.nextLong(), SECRETS.nextLong());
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

    /** Returns the number that the key had, {@link #ABSENT} if it had none, or {@link #FULL} if it does not fit. */
    int put(RecordCursor record, int number) {
        int at = slotOf(record);
        int previous = numberAt(at);
        if (previous == ABSENT) {
            if (size == maxSize) {
                return FULL;
            }
            size++;
            slots.putLong(at, hash.low()).putLong(at + Long.BYTES, hash.high());
        }
        slots.putInt(at + NUMBER_AT, number + 1);
        return previous;
    }

    boolean contains(RecordCursor record) {
        return numberAt(slotOf(record)) != ABSENT;
    }

    /** The index of the key's slot, or of the empty one that it would take. */
    private int slotOf(RecordCursor record) {
        hash.hash(record.bytes(), record.keyAt(), record.keySize());
        int at = (int) (((hash.low() >>> Integer.SIZE) * slotCount) >>> Integer.SIZE) * SLOT_BYTES;
        while (numberAt(at) != ABSENT
                && (slots.getLong(at) != hash.low() || slots.getLong(at + Long.BYTES) != hash.high())) {
            at = at + SLOT_BYTES == slots.capacity() ? 0 : at + SLOT_BYTES;
        }
        return at;
    }

    private int numberAt(int at) {
        return slots.getInt(at + NUMBER_AT) - 1;
    }
}
