package dev.odradek.server;

import dev.odradek.common.config.ConfigException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.support.StartupException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The broker as a process: {@code server.properties [--override KEY=VALUE]...}. */
public final class BrokerMain {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerMain.class);

    private static final String USAGE =
            "Usage: kafka-server-start.sh [-daemon] server.properties [--override KEY=VALUE]...";
    private static final String OVERRIDE = "--override";

    private BrokerMain() {}

    public static void main(String[] args) throws InterruptedException {
        // A broker that has lost a thread would look alive and do half its job.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            LOG.error("Thread {} failed", thread.getName(), failure);
            die("The broker ends because of an unexpected error: " + failure);
        });
        Broker broker;
        try {
            broker = Broker.start(readConfig(List.of(args)), BrokerMain::die);
        } catch (ConfigException | StartupException e) {
            die(String.valueOf(e.getMessage()));
            return;
        }
        // A signal before this point ends the process like a crash, which the logs recover from.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(broker), "stop"));
        new CountDownLatch(1).await();
    }

    private static void stop(Broker broker) {
        LOG.info("Stopping");
        broker.close();
        LOG.info("Stopped");
    }

    private static BrokerConfig readConfig(List<String> args) {
        if (args.isEmpty()) {
            throw new StartupException(USAGE);
        }
        Map<String, String> overrides = new HashMap<>();
        for (Iterator<String> rest = args.listIterator(1); rest.hasNext(); ) {
            String argument = rest.next();
            String option = argument.equals(OVERRIDE) && rest.hasNext() ? OVERRIDE + "=" + rest.next() : argument;
            String[] parts = option.split("=", 3);
            if (parts.length < 3 || !parts[0].equals(OVERRIDE)) {
                // What follows an equals sign may be a secret, and so may a stray word after one.
                boolean afterSecret =
                        overrides.keySet().stream().anyMatch(key -> key.matches(".*(password|secret|jaas|\\.key).*"));
                String shown =
                        afterSecret ? "..." : option.replace(OVERRIDE + "=", "").replaceFirst("(?s)=.*", "=...");
                throw new StartupException("Cannot use the argument '" + shown + "'. " + USAGE);
            }
            overrides.put(parts[1].strip(), parts[2]);
        }
        return BrokerConfig.load(Path.of(args.get(0)), overrides);
    }

    /** Skips the clean stop, which would vouch for logs that may be torn. */
    private static void die(String reason) {
        LoggerFactory.getLogger(BrokerMain.class.getName() + ".fatal").error("{}", reason);
        System.err.println(reason);
        Runtime.getRuntime().halt(1);
    }
}
