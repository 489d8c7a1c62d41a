/** Runs inside OpenLineage Spark, and hands Icewake the jobs that only that listener sees. */
@NullMarked
package io.icewake.openlineage.transport;

import org.jspecify.annotations.NullMarked;
