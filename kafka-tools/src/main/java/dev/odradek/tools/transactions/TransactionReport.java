package dev.odradek.tools.transactions;

import dev.odradek.clients.admin.ProducerState;
import dev.odradek.clients.admin.TransactionDescription;
import dev.odradek.clients.admin.TransactionListing;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables of Kafka's transactions tool: each cell is padded to its column's width and followed by a tab. */
public final class TransactionReport {
    private final PrintWriter out;
    private final long nowMs;

    public TransactionReport(PrintWriter out, long nowMs) {
        this.out = out;
        this.nowMs = nowMs;
    }

    public void printList(Map<Integer, Collection<TransactionListing>> byCoordinator) {
        List<List<?>> rows = new ArrayList<>();
        byCoordinator.forEach((coordinator, listings) -> listings.stream()
                .sorted(Comparator.comparing(TransactionListing::transactionalId))
                .forEach(listing -> rows.add(
                        List.of(listing.transactionalId(), coordinator, listing.producerId(), listing.state()))));
        print("TransactionalId Coordinator ProducerId TransactionState", rows);
    }

    public void printDescription(String transactionalId, TransactionDescription transaction) {
        OptionalLong startMs = transaction.transactionStartTimeMs();
        List<?> row = List.of(
                transaction.coordinatorId(),
                transactionalId,
                transaction.producerId(),
                transaction.producerEpoch(),
                transaction.state(),
                transaction.transactionTimeoutMs(),
                orNone(startMs),
                orNone(startMs.stream().map(ms -> nowMs - ms).findAny()),
                transaction.topicPartitions().stream()
                        .map(Object::toString)
                        .sorted()
                        .collect(Collectors.joining(",")));
        print(
                "CoordinatorId TransactionalId ProducerId ProducerEpoch TransactionState TransactionTimeoutMs"
                        + " CurrentTransactionStartTimeMs TransactionDurationMs TopicPartitions",
                List.of(row));
    }

    public void printProducers(List<ProducerState> producers) {
        List<List<?>> rows = new ArrayList<>();
        for (ProducerState producer : producers) {
            rows.add(List.of(
                    producer.producerId(),
                    producer.producerEpoch(),
                    producer.coordinatorEpoch().orElse(-1),
                    producer.lastSequence(),
                    producer.lastTimestamp(),
                    orNone(producer.currentTransactionStartOffset())));
        }
        print(
                "ProducerId ProducerEpoch LatestCoordinatorEpoch LastSequence LastTimestamp CurrentTransactionStartOffset",
                rows);
    }

    public void printHanging(List<OpenTransactions.Open> hanging) {
        List<List<?>> rows = new ArrayList<>();
        for (OpenTransactions.Open open : hanging) {
            ProducerState producer = open.producer();
            rows.add(List.of(
                    open.partition().topic(),
                    open.partition().partition(),
                    producer.producerId(),
                    producer.producerEpoch(),
                    producer.coordinatorEpoch().orElse(-1),
                    orNone(producer.currentTransactionStartOffset()),
                    producer.lastTimestamp(),
                    TimeUnit.MILLISECONDS.toMinutes(nowMs - producer.lastTimestamp())));
        }
        print(
                "Topic Partition ProducerId ProducerEpoch CoordinatorEpoch StartOffset LastTimestamp Duration(min)",
                rows);
    }

    private static String orNone(OptionalLong number) {
        return number.isPresent() ? Long.toString(number.getAsLong()) : "None";
    }

    private void print(String titles, List<List<?>> body) {
        List<List<?>> rows = new ArrayList<>(body);
        rows.add(0, List.of(titles.split(" ")));
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).toString().length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s\t")
                .collect(Collectors.joining());
        rows.forEach(row -> out.println(format.formatted(row.toArray())));
    }
}
