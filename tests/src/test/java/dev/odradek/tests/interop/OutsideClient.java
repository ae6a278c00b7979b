package dev.odradek.tests.interop;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Program;
import java.util.List;

/**
 * Someone else's Kafka client, as a process.
 *
 * <p>A producer reads {@code KEY<field>VALUE<record>} over and over, and gives each record the same headers. A consumer
 * joins a group, prints so many records as {@code KEY<field>VALUE<field>NAME=VALUE,...<record>}, commits and leaves.
 * kcat does both by itself. The others have a small driver, whose arguments are {@code produce SERVERS TOPIC CODEC
 * NAME=VALUE...} or {@code consume SERVERS TOPIC GROUP COUNT}.
 */
enum OutsideClient {
    JAVA_3,
    JAVA_4,
    KCAT,
    KAFKA_PYTHON,
    KAFKAJS;

    static final String FIELD_END = "<field>";
    static final String RECORD_END = "<record>";

    List<String> codecs() {
        return this == KAFKAJS ? List.of("none", "gzip") : List.of("none", "gzip", "snappy", "lz4", "zstd");
    }

    Program producer(String servers, String topic, String codec, List<String> headers) {
        return this == KCAT
                ? program()
                        .args("-P", "-b", servers, "-t", topic, "-z", codec, "-K", FIELD_END, "-D", RECORD_END)
                        .args(headers.stream().map(header -> "-H" + header).toList())
                : program().args("produce", servers, topic, codec, headers);
    }

    Program consumer(String servers, String topic, String group, int count) {
        return this == KCAT
                ? program()
                        .args("-b", servers, "-G", group, "-c", count, "-X", "auto.offset.reset=earliest")
                        .args("-f", "%k" + FIELD_END + "%s" + FIELD_END + "%h" + RECORD_END, topic)
                : program().args("consume", servers, topic, group, count);
    }

    private Program program() {
        return switch (this) {
            case JAVA_3 -> ApacheKafka.V3.tool(JavaClientDriver.class.getName());
            case JAVA_4 -> ApacheKafka.V4.tool(JavaClientDriver.class.getName());
            case KCAT -> new Program("kcat", "kcat");
            case KAFKA_PYTHON -> Program.python("kafka_python_client.py");
            case KAFKAJS -> new Program("kafkajs", "node", Folders.MODULE.resolve("clients/kafkajs_client.js"));
        };
    }
}
