package dev.odradek.tools.cli;

import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The log of a command: our own warnings and errors, one line each on stderr. Log4j would take longer to start than
 * most commands take to run, and the libraries would bury the one message that matters under their retries.
 */
public final class StderrLogging implements SLF4JServiceProvider {
    /** Takes effect if no logger exists yet and the user has not given Log4j a configuration. */
    static void install() {
        if (System.getProperty("log4j2.configurationFile") != null) {
            return;
        }
        System.getProperties().putIfAbsent(LoggerFactory.PROVIDER_PROPERTY_KEY, StderrLogging.class.getName());
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> name.startsWith("dev.odradek.") ? new Warnings(name) : NOPLogger.NOP_LOGGER;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class Warnings extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1L;

        Warnings(String name) {
            this.name = name;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, @Nullable Throwable cause) {
            System.err.println((level == Level.ERROR ? "Error: " : "Warning: ")
                    + MessageFormatter.basicArrayFormat(pattern, arguments)
                    + (cause == null ? "" : ": " + Tool.describe(cause)));
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return Warnings.class.getName();
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
