package dev.odradek.tests.applications;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.RunningProgram;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;

/** One worker of Apache Kafka Connect in distributed mode, and its REST API on a loopback port. */
final class ConnectWorker implements AutoCloseable {
    private static final String TEXT = "org.apache.kafka.connect.storage.StringConverter";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final String address = "http://127.0.0.1:" + Ports.free();
    private final Path settingsFile;
    private RunningProgram process;

    ConnectWorker(String bootstrapServers, Path folder) {
        settingsFile = Folders.writeSettings(
                folder.resolve("worker.properties"),
                Map.ofEntries(
                        entry("bootstrap.servers", bootstrapServers),
                        entry("listeners", address),
                        entry("group.id", "connect"),
                        entry("key.converter", TEXT),
                        entry("value.converter", TEXT),
                        entry("config.storage.topic", "connect-configs"),
                        entry("offset.storage.topic", "connect-offsets"),
                        entry("status.storage.topic", "connect-status"),
                        entry("config.storage.replication.factor", -1),
                        entry("offset.storage.replication.factor", -1),
                        entry("status.storage.replication.factor", -1),
                        entry("offset.storage.partitions", 3),
                        entry("offset.flush.interval.ms", 500),
                        entry("scheduled.rebalance.max.delay.ms", 0),
                        entry("consumer.session.timeout.ms", 6000),
                        entry("consumer.heartbeat.interval.ms", 500),
                        entry("plugin.discovery", "service_load")));
    }

    void start() {
        process = ApacheKafka.V3
                .application("connect", "org.apache.kafka.connect.cli.ConnectDistributed", settingsFile)
                .start()
                .awaitOutput("Kafka Connect started");
    }

    /** SIGTERM, and waits for the end. */
    void stop() {
        process.signal("TERM").awaitExit();
    }

    /** A worker refuses while it starts or rebalances, so this asks until it agrees. */
    void addConnector(String name, Map<String, Object> settings) {
        String json = settings.entrySet().stream()
                .map(setting -> "\"%s\":\"%s\"".formatted(setting.getKey(), setting.getValue()))
                .collect(joining(",", "{", "}"));
        HttpRequest.Builder request = request(name, "config")
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(json));
        Patience.await("the connector " + name).untilAsserted(() -> send(request));
    }

    /** The JSON of what the connector has committed. */
    String offsets(String name) throws IOException, InterruptedException {
        return send(request(name, "offsets"));
    }

    private HttpRequest.Builder request(String connector, String resource) {
        return HttpRequest.newBuilder(URI.create(address + "/connectors/" + connector + "/" + resource))
                .timeout(Patience.LIMIT);
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
        return response.body();
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
