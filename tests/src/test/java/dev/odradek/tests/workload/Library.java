package dev.odradek.tests.workload;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The little that a workload needs of a client, so that one piece of code drives Apache's and ours. */
public interface Library {
    List<Library> BOTH = List.of(ClientLibrary.apaches(), ClientLibrary.ours());

    record Partition(String topic, int index) {
        @Override
        public String toString() {
            return topic + "-" + index;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Received(Partition partition, long offset, byte[] value) {}

    /** Closing does not wait. */
    interface Sender extends AutoCloseable {
        void send(Partition partition, byte[] value, LongConsumer onOffset, Consumer<Exception> onFailure);

        void flush();

        void initTransactions();

        void begin();

        void sendOffset(String group, Partition partition, long offset);

        void commit();

        void abort();

        @Override
        void close();
    }

    interface Receiver extends AutoCloseable {
        List<Received> poll();

        void commit(Map<Partition, Long> offsets);

        @Override
        void close();
    }

    String name();

    Sender sender(Map<String, Object> settings);

    Receiver receiver(Map<String, Object> settings, Collection<String> topics);
}
