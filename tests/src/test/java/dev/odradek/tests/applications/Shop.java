package dev.odradek.tests.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes a steady flow of orders and their payments for {@link OrdersApplication}, each exactly once. */
final class Shop implements AutoCloseable {
    record Order(String id, String customer, long amount, long timeMs) {
        String receipt() {
            return "receipt-for-" + id;
        }
    }

    private static final int CUSTOMERS = 7;
    private static final int PAUSE_MS = 20;

    private final KafkaProducer<byte[], byte[]> producer;
    private final ScheduledExecutorService clerk = Executors.newSingleThreadScheduledExecutor();
    private final List<Order> orders = new CopyOnWriteArrayList<>();
    private final List<Exception> failures = new CopyOnWriteArrayList<>();

    Shop(Clients clients) {
        producer = clients.producer(Map.of("linger.ms", 100));
        clerk.scheduleWithFixedDelay(this::sell, 0, PAUSE_MS, MILLISECONDS);
    }

    int sold() {
        return orders.size();
    }

    /** Stops selling, and returns all the orders once the cluster has them. */
    List<Order> finish() throws InterruptedException {
        clerk.shutdown();
        assertThat(clerk.awaitTermination(Patience.LIMIT.toSeconds(), SECONDS)).isTrue();
        producer.flush();
        assertThat(failures).isEmpty();
        return orders;
    }

    private void sell() {
        int number = orders.size();
        Order order =
                new Order("order-" + number, "customer-" + number % CUSTOMERS, 1 + number, System.currentTimeMillis());
        orders.add(order);
        send("orders", order, order.customer + " " + order.amount);
        send("payments", order, order.receipt());
    }

    private void send(String topic, Order order, String value) {
        var record = new ProducerRecord<>(topic, null, order.timeMs, order.id.getBytes(UTF_8), value.getBytes(UTF_8));
        producer.send(record, (written, failure) -> {
            if (failure != null) {
                failures.add(failure);
            }
        });
    }

    @Override
    public void close() {
        clerk.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
