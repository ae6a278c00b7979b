package dev.odradek.tools.transactions;

import dev.odradek.clients.admin.ProducerState;
import dev.odradek.clients.admin.TransactionDescription;
import dev.odradek.clients.admin.TransactionListing;
import dev.odradek.tools.cli.JsonOption;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of Kafka's transactions tool: each cell is padded to its column's width and followed by a tab. */
public final class TransactionReport {
    private final PrintWriter out;
    private final JsonOption json;
    private final long nowMs;

    public TransactionReport(PrintWriter out, JsonOption json, long nowMs) {
        this.json = json;
        this.out = out;
        this.nowMs = nowMs;
    }

    public void printList(Map<Integer, Collection<TransactionListing>> byCoordinator) {
        List<List<?>> rows = new ArrayList<>();
        byCoordinator.forEach((coordinator, listings) -> listings.stream()
                .sorted(Comparator.comparing(TransactionListing::transactionalId))
                .forEach(listing -> rows.add(List.of(
                        listing.transactionalId(),
                        coordinator,
                        listing.producerId(),
                        listing.state().toString()))));
        print("TransactionalId Coordinator ProducerId TransactionState", rows);
    }

    public void printDescription(String transactionalId, TransactionDescription transaction) {
        OptionalLong startMs = transaction.transactionStartTimeMs();
        List<?> row = List.of(
                transaction.coordinatorId(),
                transactionalId,
                transaction.producerId(),
                transaction.producerEpoch(),
                transaction.state().toString(),
                transaction.transactionTimeoutMs(),
                startMs,
                startMs.stream().map(ms -> nowMs - ms).findAny(),
                transaction.topicPartitions().stream()
                        .map(Object::toString)
                        .sorted()
                        .toList());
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
                    producer.currentTransactionStartOffset()));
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
                    producer.currentTransactionStartOffset(),
                    producer.lastTimestamp(),
                    TimeUnit.MILLISECONDS.toMinutes(nowMs - producer.lastTimestamp())));
        }
        print(
                "Topic Partition ProducerId ProducerEpoch CoordinatorEpoch StartOffset LastTimestamp Duration(min)",
                rows);
    }

    private void print(String titleLine, List<List<?>> rows) {
        List<String> titles = List.of(titleLine.split(" "));
        if (json.isSet()) {
            json.print(out, rows.stream().map(row -> fields(titles, row)).toList());
        } else {
            printTable(Stream.concat(Stream.of(titles), rows.stream().map(TransactionReport::texts))
                    .toList());
        }
    }

    /** Each is named after its column: ProducerId gives producerId. */
    private static Map<String, @Nullable Object> fields(List<String> titles, List<?> row) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < titles.size(); i++) {
            String title = titles.get(i).replace("(min)", "Minutes");
            String name = Character.toLowerCase(title.charAt(0)) + title.substring(1);
            if (row.get(i) instanceof OptionalLong number) {
                fields.put(name, number.isPresent() ? number.getAsLong() : null);
            } else {
                fields.put(name, row.get(i));
            }
        }
        return fields;
    }

    private static List<String> texts(List<?> row) {
        return row.stream().map(TransactionReport::text).toList();
    }

    private static String text(Object cell) {
        if (cell instanceof OptionalLong number) {
            return number.isPresent() ? Long.toString(number.getAsLong()) : "None";
        }
        return cell instanceof List<?> several ? String.join(",", texts(several)) : cell.toString();
    }

    private void printTable(List<List<String>> rows) {
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s\t")
                .collect(Collectors.joining());
        rows.forEach(row -> out.println(format.formatted(row.toArray())));
    }
}
