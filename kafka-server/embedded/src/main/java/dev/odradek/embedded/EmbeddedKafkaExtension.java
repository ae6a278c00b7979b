package dev.odradek.embedded;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Runs an {@link EmbeddedKafka} around JUnit 5 tests, which take it as a parameter or from {@link #cluster}. On a class
 * or in a static field, the class's tests share one cluster. In an instance field, each test has its own.
 */
public final class EmbeddedKafkaExtension
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback, ParameterResolver {
    private final EmbeddedKafka.Builder builder;
    private @Nullable EmbeddedKafka cluster;

    /** The class or test whose start started the cluster, and whose end closes it. */
    private String owner = "";

    /** One broker, for {@code @ExtendWith}. */
    public EmbeddedKafkaExtension() {
        this(EmbeddedKafka.brokers(1));
    }

    /** For {@code @RegisterExtension}. */
    public EmbeddedKafkaExtension(EmbeddedKafka.Builder builder) {
        this.builder = builder;
    }

    public synchronized EmbeddedKafka cluster() {
        if (cluster == null) {
            throw new IllegalStateException("The cluster is not running. Put @RegisterExtension on the extension's"
                    + " field, and make that static to use the cluster in a constructor or in @BeforeAll.");
        }
        return cluster;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        enter(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        enter(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        leave(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        leave(context);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == EmbeddedKafka.class;
    }

    @Override
    public EmbeddedKafka resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return cluster();
    }

    private synchronized void enter(ExtensionContext context) {
        if (cluster == null) {
            cluster = builder.start();
            owner = context.getUniqueId();
        }
    }

    private synchronized void leave(ExtensionContext context) {
        if (cluster != null && owner.equals(context.getUniqueId())) {
            EmbeddedKafka finished = cluster;
            cluster = null;
            finished.close();
        }
    }
}
