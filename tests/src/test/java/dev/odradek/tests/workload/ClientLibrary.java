package dev.odradek.tests.workload;

import dev.odradek.tests.harness.ClientProgram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Written for Apache's client, 3.9.2. Ours shares names with that but no type, so it gets a copy with other imports. */
public record ClientLibrary(String name) implements Library {
    static Library apaches() {
        return new ClientLibrary("apache");
    }

    static Library ours() {
        try {
            return ClientProgram.loadOnOurClient(ClientLibrary.class)
                    .asSubclass(Library.class)
                    .getConstructor(String.class)
                    .newInstance("odradek");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Sender sender(Map<String, Object> settings) {
        return new ProducerSender(new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    @Override
    public Receiver receiver(Map<String, Object> settings, Collection<String> topics) {
        var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(topics);
        return new ConsumerReceiver(consumer);
    }

    private static Map<TopicPartition, OffsetAndMetadata> convert(Map<Partition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> converted = new HashMap<>();
        offsets.forEach((partition, offset) ->
                converted.put(new TopicPartition(partition.topic(), partition.index()), new OffsetAndMetadata(offset)));
        return converted;
    }

    private record ProducerSender(KafkaProducer<byte[], byte[]> producer) implements Sender {
        @Override
        public void send(Partition partition, byte[] value, LongConsumer onOffset, Consumer<Exception> onFailure) {
            producer.send(new ProducerRecord<>(partition.topic(), partition.index(), null, value), (at, failure) -> {
                if (failure == null) {
                    onOffset.accept(at.offset());
                } else {
                    onFailure.accept(failure);
                }
            });
        }

        @Override
        public void flush() {
            producer.flush();
        }

        @Override
        public void initTransactions() {
            producer.initTransactions();
        }

        @Override
        public void begin() {
            producer.beginTransaction();
        }

        @Override
        public void sendOffset(String group, Partition partition, long offset) {
            producer.sendOffsetsToTransaction(convert(Map.of(partition, offset)), new ConsumerGroupMetadata(group));
        }

        @Override
        public void commit() {
            producer.commitTransaction();
        }

        @Override
        public void abort() {
            producer.abortTransaction();
        }

        @Override
        public void close() {
            producer.close(Duration.ZERO);
        }
    }

    private record ConsumerReceiver(KafkaConsumer<byte[], byte[]> consumer) implements Receiver {
        @Override
        public List<Received> poll() {
            List<Received> records = new ArrayList<>();
            consumer.poll(Duration.ofMillis(100))
                    .forEach(it -> records.add(
                            new Received(new Partition(it.topic(), it.partition()), it.offset(), it.value())));
            return records;
        }

        @Override
        public void commit(Map<Partition, Long> offsets) {
            consumer.commitSync(convert(offsets));
        }

        @Override
        public void close() {
            consumer.close(Duration.ofSeconds(1));
        }
    }
}
