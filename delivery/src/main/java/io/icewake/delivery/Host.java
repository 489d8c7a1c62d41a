package io.icewake.delivery;

import io.icewake.model.Application;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/**
 * What delivery needs from the driver that it runs in.
 *
 * @param localDir Spark's local folder, for the journal of a user without a writable home
 * @param classLoader where sinks and formats are looked up
 */
public record Host(
    Application application, Configuration hadoopConf, Path localDir, ClassLoader classLoader) {}
