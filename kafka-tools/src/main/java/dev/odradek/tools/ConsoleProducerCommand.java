package dev.odradek.tools;

import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.serialization.ByteArraySerializer;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.OnInterrupt;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.console.Deliveries;
import dev.odradek.tools.console.LineInput;
import dev.odradek.tools.console.LineParser;
import dev.odradek.tools.console.LineProperties;
import dev.odradek.tools.console.ProducerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-console-producer",
        description = "Sends each line of standard input as a record. Exits with 1 unless all were acknowledged.")
public final class ConsoleProducerCommand extends Tool {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Option(names = "--topic", paramLabel = "NAME", required = true, description = "The topic to write to.")
    private String topic = "";

    @Option(names = "--property", paramLabel = "KEY=VALUE", description = "How to read a line; see below.")
    private List<String> properties = new ArrayList<>();

    @Option(names = "--reader-config", paramLabel = "FILE", description = "A file of such properties.")
    private @Nullable Path readerConfig;

    @Option(names = "--line-reader", paramLabel = "CLASS", description = "Only Kafka's default, LineMessageReader.")
    private String lineReader = "LineMessageReader";

    @Option(names = "--sync", description = "Wait for each line to be acknowledged before sending the next.")
    private boolean sync;

    @Mixin
    private final ProducerOptions producerOptions = new ProducerOptions();

    private volatile long linesRead;
    private volatile boolean interrupted;

    public static void main(String[] args) {
        new ConsoleProducerCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-console-producer.sh --bootstrap-server localhost:9092 --topic orders < orders.txt
                # Lines such as ada:tea, with the key before the colon:
                kafka-console-producer.sh --bootstrap-server localhost:9092 --topic orders \\
                  --property parse.key=true --property key.separator=:
                """;
    }

    @Override
    protected String helpFooter() {
        return LineProperties.help(LineParser.PROPERTIES);
    }

    @Override
    public Integer call() throws IOException {
        LineParser parser = parser();
        Map<String, Object> settings = producerOptions.settings(parser.findsKeys());
        Producer<byte[], byte[]> producer = brokers.connect(
                settings, given -> new KafkaProducer<>(given, new ByteArraySerializer(), new ByteArraySerializer()));
        LineInput input = new LineInput(System.in, ProducerOptions.maxRequestBytes(settings));
        Deliveries deliveries = new Deliveries(err());
        // The main thread may be stuck reading the terminal, so the hook itself sends what is still buffered.
        Runnable stop = () -> {
            interrupted = true;
            producer.close(CLOSE_PATIENCE);
            reportLosses(deliveries);
        };
        try (OnInterrupt unused = new OnInterrupt(stop, Duration.ZERO);
                producer) {
            send(input, parser, producer, deliveries);
        } catch (RuntimeException e) {
            // A send that races with the hook finds the producer closed.
            if (!interrupted) {
                throw e;
            }
        }
        return interrupted ? FAILURE : reportLosses(deliveries);
    }

    private LineParser parser() {
        String problem = TopicNames.problemWith(topic);
        if (problem != null) {
            throw new ToolException(problem);
        }
        if (!lineReader.endsWith("LineMessageReader")) {
            throw new ToolException("--line-reader " + lineReader + " is not supported. Shape lines with --property.");
        }
        Map<String, String> given = KeyValues.of(readerConfig, properties);
        LineProperties.warnings(LineParser.PROPERTIES, given.keySet(), "--producer-property")
                .forEach(this::warn);
        return new LineParser(topic, LineParser.PROPERTIES.parse(given));
    }

    private void send(LineInput input, LineParser parser, Producer<byte[], byte[]> producer, Deliveries deliveries)
            throws IOException {
        boolean prompting = isAtTerminal();
        while (!deliveries.isHopeless()) {
            if (prompting) {
                out().append('>').flush();
            }
            long lineNumber = linesRead + 1;
            try {
                byte[] line = input.next();
                if (line == null) {
                    return;
                }
                linesRead = lineNumber;
                producer.send(parser.parse(line, lineNumber), deliveries.callbackFor(lineNumber));
            } catch (LineInput.LineTooLongException e) {
                linesRead = lineNumber;
                deliveries.onOutcome(lineNumber, new RecordTooLargeException("It is longer than max.request.size."));
            }
            if (sync) {
                producer.flush();
            }
        }
    }

    @SuppressWarnings("SystemConsoleNull") // The property keeps Java 22 to 24 from offering a console for a pipe.
    private static boolean isAtTerminal() {
        System.setProperty("jdk.console", "java.base");
        return System.console() != null;
    }

    private int reportLosses(Deliveries deliveries) {
        long lost = linesRead - deliveries.acknowledged();
        if (lost == 0) {
            return SUCCESS;
        }
        err().println("Error: " + lost + " of the " + linesRead + " lines read were not acknowledged"
                + (deliveries.isHopeless() ? ", and no further lines were read." : "."));
        return FAILURE;
    }
}
