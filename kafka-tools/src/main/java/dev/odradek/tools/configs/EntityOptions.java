package dev.odradek.tools.configs;

import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.configs.Selection.Part;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say whose settings are meant. */
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class EntityOptions {
    private static final String NAME = "--entity-name";
    private static final String DEFAULT = "--entity-default";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--entity-type",
            paramLabel = "TYPE",
            description = "topics, brokers, broker-loggers, users, clients or ips. Users and clients go together.")
    private List<String> types = new ArrayList<>();

    @Option(
            names = NAME,
            paramLabel = "NAME",
            description = "One for each type, in their order. Without it, --describe shows all of the type.")
    private List<String> names = new ArrayList<>();

    @Option(names = DEFAULT, description = "In place of a name: the default for all of the type.")
    List<Boolean> defaults = new ArrayList<>();

    @Option(names = "--topic", paramLabel = "NAME", description = "This topic.")
    private @Nullable String topic;

    @Option(names = "--broker", paramLabel = "ID", description = "This broker.")
    private @Nullable String broker;

    @Option(names = "--broker-defaults", description = "Every broker that has no value of its own.")
    private boolean brokerDefaults;

    @Option(names = "--broker-logger", paramLabel = "ID", description = "This broker's log levels, until it stops.")
    private @Nullable String brokerLogger;

    @Option(names = "--user", paramLabel = "NAME", description = "This user.")
    private @Nullable String user;

    @Option(names = "--user-defaults", description = "Every user that has no value of its own.")
    private boolean userDefaults;

    @Option(names = "--client", paramLabel = "ID", description = "This client id.")
    private @Nullable String client;

    @Option(names = "--client-defaults", description = "Every client id that has no value of its own.")
    private boolean clientDefaults;

    @Option(names = "--ip", paramLabel = "ADDRESS", description = "Connections from this address.")
    private @Nullable String ip;

    @Option(names = "--ip-defaults", description = "Every address that has no value of its own.")
    private boolean ipDefaults;

    public Selection selection() {
        List<Part> parts = spelledOut();
        addNamed(parts, EntityType.TOPIC, topic);
        addNamed(parts, EntityType.CLIENT, client);
        addNamed(parts, EntityType.USER, user);
        addNamed(parts, EntityType.BROKER, broker);
        addNamed(parts, EntityType.BROKER_LOGGER, brokerLogger);
        addNamed(parts, EntityType.IP, ip);
        addDefault(parts, EntityType.CLIENT, clientDefaults);
        addDefault(parts, EntityType.USER, userDefaults);
        addDefault(parts, EntityType.BROKER, brokerDefaults);
        addDefault(parts, EntityType.IP, ipDefaults);
        return Selection.checked(parts);
    }

    /** The names and the defaults pair up with the types in the order in which they were typed. */
    private List<Part> spelledOut() {
        Iterator<EntityType> type = types.stream().map(EntityType::parse).iterator();
        Iterator<String> name = names.iterator();
        List<Part> parts = new ArrayList<>();
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            String flag = option.longestName();
            if (flag.equals(NAME) || flag.equals(DEFAULT)) {
                if (!type.hasNext()) {
                    throw new ToolException(flag + " needs an --entity-type of its own.");
                }
                parts.add(Part.of(type.next(), flag.equals(NAME) ? name.next() : null));
            }
        }
        type.forEachRemaining(unnamed -> parts.add(Part.any(unnamed)));
        return parts;
    }

    private static void addNamed(List<Part> parts, EntityType type, @Nullable String name) {
        if (name != null) {
            parts.add(Part.of(type, name));
        }
    }

    private static void addDefault(List<Part> parts, EntityType type, boolean given) {
        if (given) {
            parts.add(Part.of(type, null));
        }
    }
}
