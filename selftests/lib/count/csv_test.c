// SPDX-License-Identifier: GPL-2.0
/* The cells of a record, and their line of CSV. Numbers are compared with the C library's. */

#include <math.h>

#include "count/csv.h"

#include <kselftest_harness.h>

#define N_DRAWS 200000

static char written[8192];

static FILE *open_written(void)
{
	return fmemopen(written, sizeof(written), "w");
}

static const char *number(double value, int decimals)
{
	static struct xpmu_cell cell;

	xpmu_cell_number(&cell, "n", value, decimals);
	return cell.text ?: "(none)";
}

static const char *line_of(const char *separator, const char *text)
{
	const struct xpmu_cell cells[] = { { "a", text }, { "b", NULL }, { "c", "-1.5", true } };
	FILE *out = open_written();

	xpmu_csv_line(out, separator, cells, ARRAY_SIZE(cells));
	fclose(out);
	return written;
}

TEST(numbers_have_the_digits_of_printf)
{
	char wanted[64];

	srand48(1);
	for (int i = 0; i < N_DRAWS; i++) {
		double value = (drand48() + 0.5) * pow(10, (int)(lrand48() % 19));
		int decimals = (int)(lrand48() % 7);

		/* An exact half, which printf() rounds to even */
		if (fmod(fmod(value, 1) * pow(10, decimals), 1) == 0.5)
			continue;
		snprintf(wanted, sizeof(wanted), "%.*f", decimals, -value);
		ASSERT_STREQ(number(-value, decimals), wanted);
	}
}

TEST(any_number_reads_back_to_nine_digits)
{
	srand48(2);
	for (int i = 0; i < N_DRAWS; i++) {
		int exponent = i % 2 ? lrand48() % 600 - 300 : lrand48() % 40 - 20;
		double value = (drand48() - 0.5) * pow(10, exponent);
		const char *text = number(value, XPMU_SIGNIFICANT);
		char *end;

		ASSERT_TRUE(fabs(strtod(text, &end) / value - 1) < 6e-9 && !*end)
		TH_LOG("%.17g gave %s", value, text);
	}
}

TEST(numbers_at_the_edges)
{
	EXPECT_STREQ(number(0.9999999, 6), "1.000000");
	EXPECT_STREQ(number(-0.0000001, 6), "0.000000");
	EXPECT_STREQ(number(0x1p63, 0), "9223372036854775808");
	EXPECT_STREQ(number(1e30, 0), "1e+30");
	EXPECT_STREQ(number(1.25, XPMU_SIGNIFICANT), "1.25");
	EXPECT_STREQ(number(123456789012.3, XPMU_SIGNIFICANT), "123456789012");
	EXPECT_STREQ(number(NAN, 0), "(none)");
	EXPECT_STREQ(number(-INFINITY, XPMU_SIGNIFICANT), "(none)");
}

TEST(text_is_quoted_where_it_must_be)
{
	EXPECT_STREQ(line_of(",", "plain text"), "plain text,,-1.5\n");
	EXPECT_STREQ(line_of(",", "a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\",,-1.5\n");
	EXPECT_STREQ(line_of(",", "a;=b"), "\"a;=b\",,-1.5\n");
	EXPECT_STREQ(line_of(" ", "a b"), "\"a b\"  -1.5\n");
	EXPECT_STREQ(line_of(".:", "a:u"), "\"a:u\".:.:\"-1.5\"\n");
}

TEST(text_is_no_formula)
{
	EXPECT_STREQ(line_of(",", "=1+1"), "'=1+1,,-1.5\n");
	EXPECT_STREQ(line_of(",", "-x"), "'-x,,-1.5\n");
	EXPECT_STREQ(line_of(",", "+x"), "'+x,,-1.5\n");
	EXPECT_STREQ(line_of(",", "@x"), "'@x,,-1.5\n");
	EXPECT_STREQ(line_of(",", "\t=x"), "\"'\t=x\",,-1.5\n");
	EXPECT_STREQ(line_of(",", "'=x"), "''=x,,-1.5\n");
}

TEST(a_long_line_is_whole)
{
	char text[3000] = {};

	memset(text, '"', sizeof(text) - 1);
	EXPECT_EQ(strspn(line_of(",", text), "\""), 2 * strlen(text) + 2);
	EXPECT_STREQ(strchr(written, ','), ",,-1.5\n");
}

TEST(plain_text_of_any_length_is_whole)
{
	char text[2100] = {};

	for (size_t length = 1; length < sizeof(text); length++) {
		text[length - 1] = (char)('a' + length % 26);
		ASSERT_EQ(strncmp(line_of("::", text), text, length), 0);
		ASSERT_STREQ(written + length, "::::-1.5\n");
	}
}

TEST(a_report_of_regions)
{
	const struct xpmu_value value = { .name = "cycles",
					  .flags = XPMU_PARTIAL,
					  .cause = "why",
					  .value = 20,
					  .raw = 10,
					  .enabled = 8,
					  .running = 4,
					  .share = 0.5,
					  .node = -1 };
	struct xpmu_section section = { sizeof(section), &value,      1,
					"power9",	 .time = 1.5, .region = "a/b",
					.thread = "0",	 .calls = 3 };
	FILE *out = open_written();

	EXPECT_EQ(xpmu_csv_heading(out, ",", XPMU_CSV_REGIONS), 0);
	EXPECT_EQ(xpmu_csv_note(out, ",", XPMU_CSV_REGIONS, "hello"), 0);
	EXPECT_EQ(xpmu_csv_write(out, ",", XPMU_CSV_REGIONS, &section), 0);
	section.n_values = 0;
	EXPECT_EQ(xpmu_csv_write(out, ",", XPMU_CSV_REGIONS, &section), 0);
	fclose(out);
	EXPECT_STREQ(
		written,
		"time,kind,name,state,value,raw,enabled,running,counted,group,node,parent,label,percent,pmu,flags,cause,unit,supporting,scope,part,runs,stddev,least,most,outlier,clock,region,thread,calls\n"
		",note,,,,,,,,,,,,,,,hello,,,,,,,,,,,,,\n"
		"1.500000,event,cycles,counted,20,10,8,4,50.00,1,,,,,power9,partial,why,,,,,,,,,,,a/b,0,3\n"
		"1.500000,region,,,,,,,,,,,,,power9,,,,,,,,,,,,,a/b,0,3\n");
}

TEST(a_full_disk_is_an_error)
{
	FILE *out = fopen("/dev/full", "w");

	ASSERT_NE(out, NULL);
	setbuf(out, NULL);
	EXPECT_EQ(xpmu_csv_heading(out, ",", 0), -EIO);
	fclose(out);
}

TEST_HARNESS_MAIN
