package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sparse index: entries of a key and a 4-byte value, both rising. New entries gather in memory and move to the end of
 * the file in the background, so that adding one makes no system call and a large segment costs no heap.
 *
 * <p>Adding and searching are thread-safe. The calls that change the file are serialised by the caller.
 */
final class IndexFile {
    private static final byte[] NOTHING = {};

    record Entry(long key, int value) {}

    interface Reader {
        boolean wantsMoreAfter(Entry entry) throws IOException;
    }

    private final Path path;
    private final int keyBytes;
    private int storedCount;
    private volatile boolean retired;

    /** In the file's layout. Bytes once written never change, so a search can use the array without the lock. */
    private ByteBuffer pending = ByteBuffer.wrap(NOTHING);

    IndexFile(Path path, int keyBytes) {
        this.path = path;
        this.keyBytes = keyBytes;
    }

    int entryBytes() {
        return keyBytes + Integer.BYTES;
    }

    synchronized int sizeInBytes() {
        return storedCount * entryBytes() + pending.position();
    }

    synchronized int pendingBytes() {
        return pending.position();
    }

    synchronized void add(long key, int value) {
        if (pending.remaining() < entryBytes()) {
            pending = ByteBuffer.allocate(2 * (pending.capacity() + entryBytes()))
                    .put(pending.array(), 0, pending.position());
        }
        if (keyBytes == Long.BYTES) {
            pending.putLong(key);
        } else {
            pending.putInt((int) key);
        }
        pending.putInt(value);
    }

    /** Adopts a copy of the other's file, which holds all its entries. */
    void adoptCopyOf(IndexFile original) {
        reset(original.sizeInBytes() / entryBytes());
    }

    /** Adopts the file; false if it is missing or ends inside an entry. */
    boolean load() throws IOException {
        try {
            long size = Files.size(path);
            reset((int) (size / entryBytes()));
            return size % entryBytes() == 0 && size <= Integer.MAX_VALUE;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Nullable
    Entry last() throws IOException {
        try (View view = new View()) {
            return view.entry(view.count - 1);
        }
    }

    /** The last entry that passes a test which, once it has failed, fails for all later ones. */
    @Nullable
    Entry lastWhere(Predicate<Entry> test) throws IOException {
        try (View view = new View()) {
            return view.entry(view.countWhile(test) - 1);
        }
    }

    void readWhile(Reader reader) throws IOException {
        try (View view = new View()) {
            for (int number = 0; number < view.count; number++) {
                Entry entry = view.entry(number);
                if (entry == null || !reader.wantsMoreAfter(entry)) {
                    return;
                }
            }
        }
    }

    /** Searches find nothing from here on, since the file's name may pass to another segment's index. */
    void retire() {
        retired = true;
    }

    /** Moves the entries in memory to the file whose name has this ending, which is created even if there are none. */
    void write(String ending) throws IOException {
        View view = new View();
        int bytes = (view.count - view.stored) * entryBytes();
        try (FileChannel channel = FileChannel.open(Disk.withEnding(path, ending), CREATE, WRITE)) {
            Disk.writeFully(channel, ByteBuffer.wrap(view.memory, 0, bytes), (long) view.stored * entryBytes());
        }
        synchronized (this) {
            byte[] newer = Arrays.copyOfRange(pending.array(), bytes, pending.position());
            pending = ByteBuffer.wrap(newer).position(newer.length);
            storedCount = view.count;
        }
    }

    /** Cuts off the entries from the first that fails the test. Nothing may be added meanwhile. */
    void keepWhile(Predicate<Entry> test) throws IOException {
        write("");
        try (View view = new View();
                FileChannel channel = FileChannel.open(path, WRITE)) {
            int kept = view.countWhile(test);
            reset(kept);
            channel.truncate((long) kept * entryBytes());
        }
    }

    /** Leaves an empty file, and writes nothing if there is one. */
    void clear() throws IOException {
        if (!load() || sizeInBytes() > 0) {
            Files.write(path, NOTHING);
        }
        reset(0);
    }

    private synchronized void reset(int count) {
        storedCount = count;
        pending = ByteBuffer.wrap(NOTHING);
    }

    /** The entries of one moment. The file is opened only if a search reaches it. */
    private final class View implements AutoCloseable {
        final int stored;
        final int count;
        final byte[] memory;
        private @Nullable FileChannel channel;

        View() {
            synchronized (IndexFile.this) {
                stored = storedCount;
                count = storedCount + pending.position() / entryBytes();
                memory = pending.array();
            }
        }

        int countWhile(Predicate<Entry> test) throws IOException {
            int low = 0;
            int high = count;
            // Most searches are for recent data, so the first probe asks whether memory has the answer.
            for (int probe = Math.min(stored, count - 1); low < high; probe = (low + high) >>> 1) {
                Entry entry = entry(probe);
                if (entry != null && test.test(entry)) {
                    low = probe + 1;
                } else {
                    high = probe;
                }
            }
            return low;
        }

        /** Null for an entry that does not exist, or no longer does. */
        @Nullable
        Entry entry(int number) throws IOException {
            if (number >= stored) {
                return decode(ByteBuffer.wrap(memory).position((number - stored) * entryBytes()));
            }
            if (number < 0) {
                return null;
            }
            try {
                if (channel == null) {
                    channel = FileChannel.open(path, READ);
                }
            } catch (NoSuchFileException deleted) {
                return null;
            }
            ByteBuffer bytes = ByteBuffer.allocate(entryBytes());
            return !retired && Disk.readFully(channel, bytes, (long) number * entryBytes())
                    ? decode(bytes.flip())
                    : null;
        }

        private Entry decode(ByteBuffer bytes) {
            return new Entry(keyBytes == Long.BYTES ? bytes.getLong() : bytes.getInt(), bytes.getInt());
        }

        @Override
        public void close() throws IOException {
            if (channel != null) {
                channel.close();
            }
        }
    }
}
