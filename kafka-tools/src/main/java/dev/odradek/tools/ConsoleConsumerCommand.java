package dev.odradek.tools;

import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.WakeupException;
import dev.odradek.common.serialization.ByteArrayDeserializer;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.OnInterrupt;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.console.ConsumerOptions;
import dev.odradek.tools.console.FormatOptions;
import dev.odradek.tools.console.LineProperties;
import dev.odradek.tools.console.RecordFormatter;
import dev.odradek.tools.console.RecordPrinter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-console-consumer", description = "Prints the records of topics, one a line.")
public final class ConsoleConsumerCommand extends Tool {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);
    private static final long LOOK_AGAIN_MS = 200;

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final ConsumerOptions source = new ConsumerOptions();

    @Option(names = "--max-messages", paramLabel = "N", description = "Exit after this many records.")
    private long maxMessages = -1;

    @Option(names = "--timeout-ms", paramLabel = "MS", description = "Exit when no record has come for this long.")
    private long timeoutMs = -1;

    @Mixin
    private final FormatOptions format = new FormatOptions();

    @Option(names = "--skip-message-on-error", description = "Go past a record that cannot be deserialized.")
    private boolean skipOnError;

    @Option(names = "--enable-systest-events", description = "Print shutdown_complete on leaving.")
    private boolean systestEvents;

    private long lastActivityNs;

    public static void main(String[] args) {
        new ConsoleConsumerCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-console-consumer.sh --bootstrap-server localhost:9092 --topic orders --from-beginning
                kafka-console-consumer.sh --bootstrap-server localhost:9092 --topic orders --group billing \\
                  --property print.key=true --max-messages 10
                """;
    }

    @Override
    protected String helpFooter() {
        return LineProperties.help(RecordFormatter.PROPERTIES);
    }

    @Override
    public Integer call() throws InterruptedException {
        // System.out would swallow the error that tells of a closed pipe.
        RecordPrinter printer = new RecordPrinter(
                format.formatter(this::warn),
                new FileOutputStream(FileDescriptor.out),
                skipOnError ? this::warn : null);
        Map<String, Object> settings = source.settings();
        Consumer<byte[], byte[]> consumer = brokers.connect(settings, ConsoleConsumerCommand::newConsumer);

        String topic = source.topic().orElse(null);
        if (topic != null && consumer.partitionsFor(topic).isEmpty()) {
            awaitTopic(consumer, topic);
            consumer.close();
            ConsumerOptions.readFromTheStart(settings);
            consumer = newConsumer(settings);
        }
        try (OnInterrupt unused = new OnInterrupt(consumer::wakeup, CLOSE_PATIENCE)) {
            printAndClose(consumer, printer);
            err().println("Processed a total of " + printer.processed() + " messages");
            if (systestEvents) {
                out().println("shutdown_complete");
            }
        }
        return SUCCESS;
    }

    private void awaitTopic(Consumer<byte[], byte[]> consumer, String topic) throws InterruptedException {
        err().println("Topic '" + topic + "' does not exist; waiting for it to be created."
                + Spelling.suggestion(topic, consumer.listTopics().keySet()));
        lastActivityNs = System.nanoTime();
        while (consumer.partitionsFor(topic).isEmpty()) {
            if (remainingMs() == 0) {
                throw new ToolException("Topic '" + topic + "' was not created within " + timeoutMs + " ms.");
            }
            Thread.sleep(LOOK_AGAIN_MS);
        }
    }

    private void printAndClose(Consumer<byte[], byte[]> consumer, RecordPrinter printer) {
        try (consumer) {
            source.start(consumer);
            lastActivityNs = System.nanoTime();
            long limit = maxMessages < 0 ? Long.MAX_VALUE : maxMessages;
            while (printer.processed() < limit) {
                List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
                consumer.poll(Duration.ofMillis(remainingMs())).forEach(records::add);
                if (!records.isEmpty()) {
                    print(consumer, printer, records, limit - printer.processed());
                    lastActivityNs = System.nanoTime();
                } else if (remainingMs() == 0) {
                    err().println("No record came for " + timeoutMs + " ms.");
                    return;
                }
            }
        } catch (WakeupException interrupted) {
            // Ctrl-C is the usual way to leave.
        } catch (IOException e) {
            // So is a reader that has seen enough, such as head.
            if (!describe(e).contains("Broken pipe")) {
                throw new ToolException("Cannot write to standard output: " + describe(e), e);
            }
        }
    }

    /** The consumer commits its positions, so they go back to the first records that were not printed. */
    private static void print(
            Consumer<byte[], byte[]> consumer,
            RecordPrinter printer,
            List<ConsumerRecord<byte[], byte[]>> records,
            long wanted)
            throws IOException {
        long before = printer.processed();
        try {
            printer.print(records.subList(0, (int) Math.min(records.size(), wanted)));
        } finally {
            Map<TopicPartition, Long> firstUnprinted = new HashMap<>();
            for (ConsumerRecord<byte[], byte[]> record :
                    records.subList((int) (printer.processed() - before), records.size())) {
                firstUnprinted.putIfAbsent(new TopicPartition(record.topic(), record.partition()), record.offset());
            }
            firstUnprinted.forEach(consumer::seek);
        }
    }

    private long remainingMs() {
        if (timeoutMs < 0) {
            return Integer.MAX_VALUE;
        }
        return Math.max(
                0,
                timeoutMs - Duration.ofNanos(System.nanoTime() - lastActivityNs).toMillis());
    }

    private static Consumer<byte[], byte[]> newConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
