/** Times the OpenLineage format. */
@NullMarked
package io.icewake.benchmarks.openlineage;

import org.jspecify.annotations.NullMarked;
