package dev.odradek.tests.applications;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.TimeWindows;

/**
 * A Kafka Streams application, whose one argument is its settings file. All keys and values are text.
 *
 * <pre>
 * reads   orders    order id -> "customer amount"
 *         payments  order id -> receipt
 * writes  counts    customer -> orders so far
 *         paid      order id -> "customer amount receipt"
 *         totals    "customer@window start" -> amount so far in that window
 * </pre>
 */
public final class OrdersApplication {
    static final long WINDOW_MS = 10_000;

    /** Longer than any test, so that no result depends on which partition is read first. */
    private static final Duration GRACE = Duration.ofHours(1);

    private OrdersApplication() {}

    public static void main(String[] arguments) throws IOException {
        Properties settings = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
            settings.load(file);
        }
        new KafkaStreams(topology(), settings).start();
    }

    private static Topology topology() {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> orders = builder.stream("orders");
        KStream<String, String> payments = builder.stream("payments");
        Duration window = Duration.ofMillis(WINDOW_MS);

        orders.join(
                        payments,
                        (order, receipt) -> order + " " + receipt,
                        JoinWindows.ofTimeDifferenceAndGrace(window, GRACE))
                .to("paid");

        KGroupedStream<String, String> amounts = orders.map((id, order) -> {
                    String[] words = order.split(" ", 2);
                    return KeyValue.pair(words[0], words[1]);
                })
                .groupByKey(Grouped.as("by-customer"));
        amounts.count().toStream().mapValues(count -> count.toString()).to("counts");
        amounts.windowedBy(TimeWindows.ofSizeAndGrace(window, GRACE))
                .reduce((sum, amount) -> Long.toString(Long.parseLong(sum) + Long.parseLong(amount)))
                .toStream((customer, sum) ->
                        customer.key() + "@" + customer.window().start())
                .to("totals");
        return builder.build();
    }
}
