<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="example.library.LoanMapper">
  <insert id="insert" useGeneratedKeys="true" keyProperty="id">
    <selectKey keyProperty="dueOn" resultType="java.time.LocalDate" order="BEFORE">
      select date_add(current_date, interval loan_days day) from policy
    </selectKey>
    insert into loan (book_id, member_id, due_on) values (#{bookId}, #{memberId}, #{dueOn})
  </insert>

  <update id="fineOverdue">
    update member m join loan l on l.member_id = m.id
    set m.fines = m.fines + #{fine}
    where l.returned_on is null and <![CDATA[ l.due_on < current_date ]]>
  </update>

  <select id="popular" resultType="map">
    select b.title, t.loans
    from (select book_id, count(*) as loans from loan group by book_id) t join book b on b.id = t.book_id
    order by t.loans desc
  </select>
</mapper>
